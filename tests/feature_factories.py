"""Features for tests, stored without any media."""

import numpy as np

from annotation.models import Stimulus
from modeling.features.choice import chosen_features, extractor_keys
from modeling.features.models import Extraction, Vector
from modeling.features.status import standings


def give_features(study, modality, vectors):
    """Cache `{instance id: vector}` as the study's chosen features, and mark the study as extracted."""
    key = extractor_keys(chosen_features(study))[modality]
    stimuli = Stimulus.objects.filter(modality=modality, instance__in=[int(pk) for pk in vectors])
    Vector.objects.filter(stimulus__in=stimuli, extractor=key).delete()
    Vector.objects.bulk_create(
        Vector(
            stimulus=stimulus,
            extractor=key,
            sha256=stimulus.sha256,
            families=[["given", len(vectors[stimulus.instance_id])]],
            values=np.asarray(vectors[stimulus.instance_id], "<f4").tobytes(),
        )
        for stimulus in stimuli
    )
    for standing in standings(study.pk):
        Extraction.objects.update_or_create(study=study, defaults={"complete_at": standing.revision})
