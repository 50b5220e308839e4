"""The Dual-supervised Feature-Attribute-Task network: section 4.2 of Nguyen et al. (2012)."""
