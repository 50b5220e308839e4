"""The paper's vocal features (section 4.1.3), all from one spectrogram."""
