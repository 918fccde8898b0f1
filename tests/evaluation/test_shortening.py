from hypothesis import given
from hypothesis import strategies as st

from patchbench.evaluation.shortening import fitted, size

lengths = st.integers(0, 10_000)


@given(st.lists(st.tuples(lengths, st.lists(lengths, min_size=1, max_size=3))), st.integers(3000))
def test_a_transcript_fits_and_no_call_is_parted_from_its_answer(shapes, room):
    exchanges = [
        [{"role": "assistant", "content": "r" * reply, "of": number}]
        + [{"role": "tool", "content": "o" * output, "of": number} for output in outputs]
        for number, (reply, outputs) in enumerate(shapes)
    ]
    messages, dropped, _ = fitted(exchanges, room)
    whole = [message for exchange in exchanges[dropped:] for message in exchange]
    assert [(m["role"], m["of"]) for m in messages] == [(m["role"], m["of"]) for m in whole]
    assert size(messages) <= room and bool(messages) == bool(exchanges)
    if sum(map(size, exchanges)) <= room:
        assert (dropped, messages) == (0, whole)
