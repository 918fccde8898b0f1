from buggy_code import Stack


def stack_of(*items):
    stack = Stack()
    for item in items:
        stack.push(item)
    return stack


def probe_peek_follows_each_push():
    stack = Stack()
    seen = []
    for item in (40, 10, 30, 20):
        stack.push(item)
        seen.append(stack.peek())
    return seen


def probe_repeated_peeks():
    stack = stack_of("x", "y")
    return [stack.peek(), stack.peek(), stack.peek(), len(stack)]


def probe_peek_then_pop_until_empty():
    stack = stack_of(5, 9, 7, 2)
    return [(stack.peek(), stack.pop()) for _ in range(4)]


def probe_falsy_items_on_top():
    return [stack_of("base", item).peek() for item in (None, 0, "")]


def probe_size_through_pushes_and_pops():
    stack = stack_of("p", "q")
    stack.pop()
    stack.push("r")
    return [len(stack), stack.is_empty(), stack.pop(), stack.pop(), stack.is_empty()]


def probe_stacks_are_independent():
    first, second = stack_of("left"), stack_of("right")
    return [first.peek(), second.peek(), len(first), len(second)]


def probe_peek_after_emptying():
    stack = stack_of(8)
    stack.pop()
    return stack.peek()


def probe_pop_when_empty():
    return Stack().pop()
