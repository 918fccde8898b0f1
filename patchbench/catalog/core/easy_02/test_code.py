import pytest

from buggy_code import Stack


def stack_of(*items):
    stack = Stack()
    for item in items:
        stack.push(item)
    return stack


def test_new_stack_is_empty():
    assert Stack().is_empty()


def test_items_pop_in_reverse_order():
    stack = stack_of(1, 2, 3)
    assert [stack.pop(), stack.pop(), stack.pop()] == [3, 2, 1]


def test_peek_at_a_single_item():
    assert stack_of("only").peek() == "only"


def test_peek_shows_the_last_item_pushed():
    assert stack_of(1, 2, 3).peek() == 3


def test_peek_after_pop():
    stack = stack_of("a", "b", "c")
    stack.pop()
    assert stack.peek() == "b"


def test_peek_removes_nothing():
    stack = stack_of(1, 2)
    stack.peek()
    assert len(stack) == 2


def test_peek_at_an_empty_stack_raises():
    with pytest.raises(IndexError):
        Stack().peek()
