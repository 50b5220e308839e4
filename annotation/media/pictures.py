"""Any ordinary picture as upright sRGB pixels, and those as a JPEG without metadata."""

import io
import struct
import warnings
from functools import lru_cache
from pathlib import Path

import numpy as np
import pi_heif
from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError
from PIL.TiffImagePlugin import BITSPERSAMPLE

from annotation.errors import Refusal
from annotation.readers import limits

# Fills a laptop's screen when enlarged, and keeps a batch near one megabyte.
LONGEST_SIDE = 1024
_QUALITY = 88
# Named, because some of Pillow's other formats start outside programs.
_FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "TIFF", "HEIF", "BMP", "GIF")
_DECODING_ERRORS = (OSError, SyntaxError, ValueError, EOFError, RuntimeError, struct.error)

pi_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
Image.MAX_IMAGE_PIXELS = limits.PICTURE_PIXELS
warnings.simplefilter("ignore", Image.DecompressionBombWarning)  # Such a picture is refused below.


def read_picture(path: Path, longest_side: int = LONGEST_SIDE) -> Image.Image:
    """The picture as it is meant to be seen, in RGB, scaled down to `longest_side` if it is larger."""
    limits.check_size(path, limits.PICTURE_BYTES)
    try:
        with Image.open(path, formats=_FORMATS) as opened:
            if opened.width * opened.height > limits.PICTURE_PIXELS:
                raise Image.DecompressionBombError
            # JPEG decodes several times faster at a half, a quarter or an eighth of its size.
            opened.draft(None, _fitted(opened.size, longest_side))
            opened.load()
            ImageOps.exif_transpose(opened, in_place=True)
            picture = shrink(_eight_bits(opened), longest_side)
            return _in_srgb(picture, opened.info.get("icc_profile"))
    except Image.DecompressionBombError as error:
        most = limits.PICTURE_PIXELS // 1_000_000
        raise Refusal(f"{path.name} is larger than the limit of {most} million pixels.") from error
    except UnidentifiedImageError as error:
        raise Refusal(
            f"{path.name} is damaged, or is not a JPEG, PNG, WebP, AVIF, TIFF, HEIC, BMP or GIF picture."
        ) from error
    except _DECODING_ERRORS as error:
        raise Refusal(f"{path.name} is damaged or cut short ({str(error).strip()}).") from error


def shrink(picture: Image.Image, longest_side: int = LONGEST_SIDE) -> Image.Image:
    return picture.resize(_fitted(picture.size, longest_side), Image.Resampling.LANCZOS, reducing_gap=2)


def encode_picture(picture: Image.Image) -> bytes:
    """An untagged JPEG, which browsers take for sRGB."""
    bare = picture.copy()
    bare.info = {}
    buffer = io.BytesIO()
    bare.save(buffer, "JPEG", quality=_QUALITY, optimize=True)
    return buffer.getvalue()


def _fitted(size: tuple[int, int], longest_side: int) -> tuple[int, int]:
    scale = min(1, longest_side / max(size))
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def _eight_bits(picture: Image.Image) -> Image.Image:
    """The same colours in a mode that can be resampled and colour-managed."""
    if picture.mode.startswith("I") or picture.mode == "F":
        # Pillow's own conversion clips these at 255, which leaves a white picture.
        bits = getattr(picture, "tag_v2", {}).get(BITSPERSAMPLE, (16,))[0]
        stored = np.asarray(picture)
        values = (stored.view(np.uint32) if picture.mode == "I" else stored).astype(np.float32)
        white = 2.0**bits - 1 if picture.mode != "F" else max(1, values.max())
        return Image.fromarray((values * (255 / white)).round().clip(0, 255).astype(np.uint8))
    grey = picture.mode in ("1", "L", "LA")
    if picture.has_transparency_data:
        return picture.convert("LA" if grey else "RGBA")
    if picture.mode in ("L", "RGB", "CMYK"):
        return picture
    return picture.convert("L" if grey else "RGB")


def _in_srgb(picture: Image.Image, profile: bytes | None) -> Image.Image:
    alpha = picture.getchannel("A") if picture.mode in ("LA", "RGBA") else None
    colours = picture.convert(picture.mode[:-1]) if alpha else picture
    transform = _to_srgb(profile, colours.mode) if profile else None
    rgb = transform.apply(colours) if transform else colours.convert("RGB")
    if alpha:
        return Image.composite(rgb, Image.new("RGB", rgb.size, "white"), alpha)
    return rgb


@lru_cache(maxsize=8)
def _to_srgb(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """Nothing for a profile that is broken or is for other channels, which browsers ignore too."""
    try:
        return ImageCms.buildTransform(
            io.BytesIO(profile),
            ImageCms.createProfile("sRGB"),
            mode,
            "RGB",
            flags=ImageCms.Flags.NOCACHE,  # Lets threads share the transform.
        )
    except ImageCms.PyCMSError:
        return None
