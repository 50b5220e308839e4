import numpy as np
import pytest
import soundfile
from PIL import Image, ImageFilter

from annotation.errors import Refusal
from annotation.media.sounds import RATE, read_sound
from annotation.readers import limits
from annotation.video.cutting import cut_out
from annotation.video.footage import probe, samples
from annotation.video.scanning import scan
from tests.footage import Shot, staged, tune, write_video
from tests.samples import picture

SIZE = (640, 360)


def scanned(path, min_width=360):
    progress = []
    findings = scan(probe(path, path.name, min_width), path.parent, lambda *step: progress.append(step))
    return findings, progress


def turned(face, share):
    """One half of the face foreshortened and the other widened, and a tilt, as when a head turns."""
    width, height = face.size
    middle = round(width * (0.5 + share / 8))
    result = Image.new("RGB", face.size)
    result.paste(face.crop((0, 0, width // 2, height)).resize((middle, height)))
    result.paste(face.crop((width // 2, 0, width, height)).resize((width - middle, height)), (middle, 0))
    return result.rotate(8 * share, Image.Resampling.BICUBIC, fillcolor=face.getpixel((5, 5)))


@pytest.fixture(scope="module")
def show(shared_data, tmp_path_factory):
    faces = [Image.open(path) for path in sorted(shared_data.glob("london/neutral/*"))[:5]]
    outfits = [Image.open(path) for path in sorted(shared_data.glob("outfits/photos/*"))[1:3]]
    voices = [read_sound(path) for path in sorted(shared_data.glob("speech/*.flac"))[:2]]
    blurred = faces[0].filter(ImageFilter.GaussianBlur(4))
    shots = [
        Shot(2, [blurred], tune(2)),  # 0 s
        Shot(1, [faces[0]], tune(1)),  # 2 s
        Shot(1, [blurred]),
        Shot(6, [faces[1]], voices[0]),  # 4 s: somebody else, in just the same place
        Shot(3, [outfits[0]], tune(3, decay=18)),  # 10 s
        Shot(2, [picture()], np.random.default_rng(0).normal(0, 0.1, 2 * RATE)),  # 13 s
        Shot(6, faces[2:4], voices[1]),  # 15 s
        Shot(3, [outfits[1]]),  # 21 s
    ]
    path = write_video(tmp_path_factory.mktemp("show") / "show.mp4", shots, SIZE, fps=6)
    findings, progress = scanned(path)
    by_modality = {
        name: [one for one in findings if one.modality == name] for name in ("face", "dressing", "voice")
    }
    return by_modality, shots, voices, progress, path


def test_each_persons_run_gives_one_face_from_its_sharpest_frame(show):
    faces = show[0]["face"]
    runs = [(face.start, face.end) for face in faces]
    np.testing.assert_allclose(runs, [(0, 4), (4, 10), (15, 21), (15, 21)], atol=1.1)
    assert 2 <= faces[0].time < 3
    assert sorted((face.proposal[0] + face.proposal[2]) // SIZE[0] for face in faces[2:]) == [0, 1]


def test_a_face_is_cut_from_the_frame_that_it_names(show, tmp_path):
    face, shot = show[0]["face"][1], show[1][3]
    got = Image.open(cut_out(face.file, face.extent, face.proposal, tmp_path / "face"))
    wanted = Image.fromarray(staged(shot.pictures, SIZE)).crop(face.proposal)
    assert np.abs(np.asarray(got, float) - np.asarray(wanted)).mean() < 4


def test_whole_bodies_are_found_where_they_stand_and_nowhere_else(show):
    first, second = show[0]["dressing"]
    assert 10 <= first.time < 13
    assert 21 <= second.time < 24
    for left, top, right, bottom in (first.proposal, second.proposal):
        assert left < SIZE[0] / 2 < right
        assert bottom - top > 0.85 * SIZE[1] > right - left


def test_speech_is_found_at_its_time_and_music_and_noise_are_not(show):
    for found, start, spoken in zip(show[0]["voice"], (4, 15), show[2], strict=True):
        assert start - 0.2 < found.start < start + 1
        assert found.end - found.start == pytest.approx(5)
        heard = soundfile.read(found.file)[0]
        size = 16 * RATE
        lag = np.fft.irfft(np.fft.rfft(heard, size) * np.fft.rfft(spoken, size).conj()).argmax()
        assert found.extent[0] + lag / RATE == pytest.approx(start, abs=0.05)


def test_progress_counts_the_seconds_of_footage(show):
    assert [(done, total) for done, total, _ in show[3]] == [(second, 24) for second in range(0, 24, 2)]


def test_the_most_frontal_frame_is_kept(shared_data, tmp_path):
    face = Image.open(shared_data / "london/neutral/002.jpg")
    shots = [Shot(1 / 8, [turned(face, share)]) for share in np.linspace(-1, 1, 25)]
    [found], _ = scanned(write_video(tmp_path / "a.mp4", shots, fps=8))
    assert found.end - found.start > 1.5
    assert found.time == pytest.approx(1.5, abs=0.5)  # The middle third: no real face is quite symmetric.


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("phone.MOV", {"rotation": 90}),
        ("phone.mp4", {"rotation": -90}),
        ("a.webm", {"codecs": ("libvpx", "libopus"), "b": "2M"}),
        ("mute.avi", {"codecs": ("mpeg4", None), "b": "2M"}),
        ("a.ts", {}),
    ],
)
def test_other_forms_of_video_show_the_same_upright_picture(tmp_path, name, options):
    path = write_video(tmp_path / name, [Shot(1, [picture()])], (360, 480), fps=5, **options)
    first = next(samples(probe(path, name, 360)))
    assert first.time < 0.1
    assert np.abs(first.pixels("rgb24") - staged([picture()], (360, 480)).astype(float)).mean() < 4
    assert scanned(path)[0] == []


def test_narrow_footage_is_refused_unless_asked_for(tmp_path):
    path = write_video(tmp_path / "small.mp4", [Shot(1, [picture()])], (358, 400))
    with pytest.raises(Refusal, match=r"small\.mp4 is 358 pixels wide"):
        scanned(path)
    assert probe(path, path.name, 300).view.width == 358


def test_broken_and_overlong_footage_is_named(show, tmp_path, monkeypatch):
    whole = show[4].read_bytes()
    soundfile.write(tmp_path / "sound.wav", tune(1), RATE)
    for name, data, cause in [
        ("cut.mp4", whole[: len(whole) // 10], "is cut short"),
        ("text.mp4", b"not a video", "is damaged"),
        ("sound.mp4", (tmp_path / "sound.wav").read_bytes(), "has no picture track"),
    ]:
        (tmp_path / name).write_bytes(data)
        with pytest.raises(Refusal, match=f"{name} {cause}"):
            scanned(tmp_path / name)
    monkeypatch.setattr(limits, "VIDEO_SECONDS", 10)
    with pytest.raises(Refusal, match="longer than the limit"):
        probe(show[4], "show.mp4", 360)
