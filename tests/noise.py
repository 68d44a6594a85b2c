"""Hypothesis strategies for input that comes near a format's syntax, and so gets far into it."""

from hypothesis import strategies as st


def soup(pieces, most=25):
    """Text made of a format's own pieces, with a few characters of any kind."""
    own = st.sampled_from(pieces)
    piece = st.integers(0, 7).flatmap(lambda n: own if n < 7 else st.text(max_size=3))
    sizes = st.integers(0, most)  # left to itself, a list is mostly short
    return sizes.flatmap(lambda size: st.lists(piece, min_size=size, max_size=size)).map("".join)


def mangled(samples, insertions):
    """One of the samples, text or bytes, with a few stretches replaced or its end cut off."""

    def apply(sample, edits):
        for place, length, insertion in edits:
            at = place % (len(sample) + 1)
            sample = sample[:at] + insertion + sample[at + length :]
        return sample

    places = st.integers(0, max(map(len, samples)))
    edit = st.tuples(places, st.sampled_from([0, 0, 1, 1, 2, 4, 9, 40, 1 << 20]), insertions)
    return st.builds(apply, st.sampled_from(samples), st.lists(edit, min_size=1, max_size=4))
