"""The skeleton pathway: a hierarchy of body parts in motion (Chaudhry et al., 2013)."""
