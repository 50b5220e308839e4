"""Attribute labelling: multiple-choice questions about one modality, decided by majority."""
