"""The trusted core: normal form, differentiation and certificate replay."""
