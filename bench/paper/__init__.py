"""`acs-nn` against `nonlinear`, as in Lalbakhsh, Zaeri and Lalbakhsh (2013)."""
