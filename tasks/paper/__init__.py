"""The restructuring rules of Chung, Gertz and Sundaresan, section 2.3."""
