"""Pretrained encoders in place of the paper's features, through Hugging Face's `transformers`.

A model id names a repository on the hub, with `@REVISION` to pin it, or a local folder. Only safetensors
weights are loaded, and never a repository's own code. torch is imported only when an encoder is asked for.
"""

import threading
from importlib import import_module
from importlib.util import find_spec
from typing import Any, Literal

import numpy as np
import soxr
from PIL import Image

from annotation.detection import Pixels
from annotation.errors import Refusal
from annotation.media import sounds
from modeling.features.extractors.result import Description

Medium = Literal["picture", "sound"]

# Whisper hears no more, and the others need memory in proportion to the square of the length.
_LONGEST_SECONDS = 30


def medium_of(model_id: str) -> Medium:
    """What the model encodes, going by its configuration alone."""
    config = _load("AutoConfig", model_id)
    auto = import_module("transformers.models.auto")
    if type(config) in auto.IMAGE_PROCESSOR_MAPPING:
        return "picture"
    if type(config) in auto.FEATURE_EXTRACTOR_MAPPING:
        return "sound"
    raise Refusal(f"{model_id} is a {config.model_type} model, which encodes neither pictures nor sound.")


class Encoder:
    def __init__(self, model_id: str, medium: Medium) -> None:
        if medium_of(model_id) != medium:
            raise Refusal(f"{model_id} does not encode {medium}s.")
        self._torch = import_module("torch")
        preparer = "AutoImageProcessor" if medium == "picture" else "AutoFeatureExtractor"
        self._prepare = _load(preparer, model_id)
        model = _load("AutoModel", model_id, use_safetensors=True, dtype=self._torch.float32)
        # Of a model for pictures and text, or for speech to text, only one half is wanted.
        half = (
            model.get_encoder() if model.config.is_encoder_decoder else getattr(model, "vision_model", model)
        )
        self._model = half.eval()
        # torch already uses every core.
        self._turn = threading.Lock()

    def describe_picture(self, pixels: Pixels) -> Description:
        """The model's own summary of the picture, or else the mean of its patches."""
        output = self._run(self._prepare(images=Image.fromarray(pixels), return_tensors="pt"))
        pooled = output.get("pooler_output")
        # Loading a classifier leaves ViT's pooling layer with random weights.
        if pooled is None or self._model.config.model_type in ("vit", "deit"):
            pooled = output.last_hidden_state.mean(dim=1)
        return Description({"embedding": pooled.numpy()})

    def describe_sound(self, clip: sounds.Samples) -> Description:
        """The mean and spread over time of the layers' mean. The last layer keeps words, not the speaker."""
        rate = self._prepare.sampling_rate
        samples = soxr.resample(clip[: _LONGEST_SECONDS * sounds.RATE], sounds.RATE, rate)
        inputs = self._prepare(samples, sampling_rate=rate, return_tensors="pt")
        layers = self._run(inputs, output_hidden_states=True).hidden_states
        states = np.mean([self._torch.layer_norm(one[0], one.shape[-1:]).numpy() for one in layers], axis=0)
        # Whisper pads every clip to its full length.
        heard = len(samples) / getattr(self._prepare, "n_samples", len(samples))
        states = states[: max(1, round(heard * len(states)))]
        return Description({"embedding": np.stack((states.mean(axis=0), states.std(axis=0)))})

    def _run(self, inputs: Any, **options: bool) -> Any:
        with self._turn, self._torch.inference_mode():
            return self._model(**inputs, **options)


def _load(auto_class: str, model_id: str, **options: Any) -> Any:
    if not (find_spec("transformers") and find_spec("torch")):
        raise Refusal(
            f"{model_id} needs the encoders extra. Install it with: pip install 'likewise[encoders]'"
        )
    transformers = import_module("transformers")
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    name, _, revision = model_id.partition("@")
    try:
        loader = getattr(transformers, auto_class)
        return loader.from_pretrained(name, revision=revision or "main", trust_remote_code=False, **options)
    except (OSError, ValueError, ImportError) as error:
        raise Refusal(
            f"The encoder {model_id} could not be loaded.", str(error).strip().splitlines()[:1]
        ) from error
