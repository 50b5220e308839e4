import io
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageCms

from annotation.errors import Refusal
from annotation.media.preparing import Treatment, prepare
from tests.samples import picture, pixels

CLEAN = picture()
Turn = Image.Transpose
# How a camera stores a picture for each value of the orientation tag.
STORED = {
    2: Turn.FLIP_LEFT_RIGHT,
    3: Turn.ROTATE_180,
    4: Turn.FLIP_TOP_BOTTOM,
    5: Turn.TRANSPOSE,
    6: Turn.ROTATE_90,
    7: Turn.TRANSVERSE,
    8: Turn.ROTATE_270,
}


def exif(orientation):
    tags = Image.Exif()
    tags.update({0x112: orientation, 0x13B: "A photographer"})
    return tags


def profile_with_red_and_blue_swapped():
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    return srgb.replace(b"rXYZ", b"----").replace(b"bXYZ", b"rXYZ").replace(b"----", b"bXYZ")


def swapped(image):
    return Image.merge("RGB", image.split()[::-1])


FORMS = {
    **{f"turned{n}.jpg": (CLEAN.transpose(turn), {"exif": exif(n)}) for n, turn in STORED.items()},
    **{
        f"turned.{suffix}": (CLEAN.transpose(STORED[6]), {"exif": exif(6)})
        for suffix in ("png", "webp", "avif", "tiff")
    },
    **{
        f"profile.{suffix}": (swapped(CLEAN), {"icc_profile": profile_with_red_and_blue_swapped()})
        for suffix in ("jpg", "png", "webp", "avif", "tiff")
    },
    "broken-profile.jpg": (CLEAN, {"icc_profile": b"not a profile"}),
    "cmyk.jpg": (CLEAN.convert("CMYK"), {}),
    "cmyk.tif": (CLEAN.convert("CMYK"), {"compression": "tiff_lzw"}),
    "progressive.JPG": (CLEAN, {"progressive": True}),
    "alpha.png": (CLEAN.convert("RGBA"), {}),
    "plain.bmp": (CLEAN, {}),
}


def shown(path):
    return pixels(prepare(path, "face", Treatment()).data)


def assert_alike(got, wanted):
    assert got.shape == np.shape(wanted)
    assert np.abs(got - np.asarray(wanted)).mean() < 6


def png(width, height, depth, colour_type, rows):
    chunks = [
        b"IHDR" + struct.pack(">IIBBBBB", width, height, depth, colour_type, 0, 0, 0),
        b"IDAT" + zlib.compress(b"".join(b"\0" + row for row in rows)),
        b"IEND",
    ]
    framed = (
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


@pytest.mark.parametrize("name", FORMS)
def test_an_ordinary_picture_looks_like_its_clean_twin(tmp_path, name):
    image, options = FORMS[name]
    image.save(tmp_path / name, **options)
    assert_alike(shown(tmp_path / name), CLEAN)


def test_a_palette_looks_like_the_same_colours_without_one(tmp_path):
    CLEAN.quantize().save(tmp_path / "palette.png")
    CLEAN.quantize().convert("RGB").save(tmp_path / "clean.png")
    assert np.array_equal(shown(tmp_path / "palette.png"), shown(tmp_path / "clean.png"))


@pytest.mark.parametrize("kind", [np.uint16, np.uint32])
def test_a_deep_grey_tiff_looks_like_eight_bits(tmp_path, kind):
    grey = CLEAN.convert("L")
    Image.fromarray(np.asarray(grey, kind) * kind(np.iinfo(kind).max // 255)).save(tmp_path / "deep.tif")
    assert_alike(shown(tmp_path / "deep.tif"), grey.convert("RGB"))


def test_a_turned_heic_looks_like_its_clean_twin():
    # `picture()`, stored on its side as an iPhone would. The HEIC encoder is GPL, so not a dependency.
    assert_alike(shown(Path(__file__).with_name("turned.heic")), CLEAN)


@pytest.mark.parametrize(("mode", "colour_type"), [("L", 0), ("RGB", 2)])
def test_sixteen_bits_look_like_eight(tmp_path, mode, colour_type):
    deep = (np.asarray(CLEAN.convert(mode), np.uint16) * 257).astype(">u2")
    (tmp_path / "deep.png").write_bytes(png(*CLEAN.size, 16, colour_type, [row.tobytes() for row in deep]))
    assert_alike(shown(tmp_path / "deep.png"), CLEAN.convert(mode).convert("RGB"))


@pytest.mark.parametrize("mode", ["RGBA", "LA", "P"])
def test_what_is_transparent_becomes_white(tmp_path, mode):
    cut_out = CLEAN.convert("RGBA")
    cut_out.paste((0, 0, 0, 0), (0, 0, 48, 128))
    cut_out.convert(mode).save(tmp_path / "cut.png")
    assert shown(tmp_path / "cut.png")[:, :32].min() > 250


def test_raters_get_no_metadata(tmp_path):
    extras = {"comment": "A photographer", "xmp": b"<x>A photographer</x>"}
    CLEAN.save(tmp_path / "a.jpg", exif=exif(1), icc_profile=profile_with_red_and_blue_swapped(), **extras)
    data = prepare(tmp_path / "a.jpg", "face", Treatment()).data
    assert b"photographer" not in data
    assert [marker for marker, _ in Image.open(io.BytesIO(data)).applist] == ["APP0"]


def test_a_large_picture_is_scaled_down_undistorted(tmp_path):
    picture(size=(3000, 1500)).save(tmp_path / "large.jpg", exif=exif(6))
    assert shown(tmp_path / "large.jpg").shape == (1024, 512, 3)


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "avif", "tiff", "heic"])
@pytest.mark.parametrize("share", [0, 0.02, 0.7])
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_truncated_picture_is_named(tmp_path, suffix, share):
    path = tmp_path / f"cut.{suffix}"
    if suffix != "heic":
        CLEAN.save(path)
    whole = (Path(__file__).with_name("turned.heic") if suffix == "heic" else path).read_bytes()
    path.write_bytes(whole[: int(len(whole) * share)])
    with pytest.raises(Refusal, match=f"cut.{suffix} is damaged"):
        shown(path)


@pytest.mark.parametrize("side", [12_000, 100_000])
@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
def test_too_many_pixels_are_refused_from_the_header(tmp_path, side):
    (tmp_path / "huge.png").write_bytes(png(side, side, 8, 2, []))
    with pytest.raises(Refusal, match="limit of 120 million pixels"):
        shown(tmp_path / "huge.png")
