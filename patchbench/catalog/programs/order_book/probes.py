from order_book import Exchange


def attempt(call, *args):
    try:
        return call(*args)
    except KeyError:
        return "KeyError"
    except ValueError:
        return "ValueError"


def market():
    book = Exchange(10)
    book.submit(1, "buy", 7, 470)
    book.submit(2, "buy", 4, 490, owner="fund")
    book.submit(3, "buy", 2, 490, owner="desk")
    book.submit(4, "sell", 9, 540)
    book.submit(5, "sell", 3, 520, owner="desk")
    return book


def state(book, *ids):
    return book.depth("buy"), book.depth("sell"), [book.status(order_id) for order_id in ids]


def probe_resting_book():
    book = market()
    return state(book, 1), book.quote(), book.spread(), book.depth("sell", 1), book.summary()


def probe_one_side():
    book = Exchange()
    for price in (3, 7, 1, 5, 2, 6, 4):
        book.submit(price, "sell", price, price)
    return book.depth("sell"), book.quote(), book.spread()


def probe_priority():
    book = market()
    return book.submit(9, "sell", 5, 400), state(book, 2, 3, 9)


def probe_limits():
    book = market()
    return book.submit(8, "buy", 4, 520), book.submit(9, "sell", 9, 490), state(book, 8, 9)


def probe_market_orders():
    book = market()
    return book.submit(9, "buy", 15), state(book, 9), book.spread()


def probe_immediate_or_cancel():
    book = market()
    return book.submit(9, "sell", 7, 480, "ioc"), state(book, 9)


def probe_fill_or_kill():
    book = market()
    return [book.submit(size, "sell", size, 490, "fok") for size in (7, 6)], state(book, 6, 7)


def probe_same_owner():
    book = market()
    killed = book.submit(7, "sell", 3, 490, "fok", "fund"), state(book, 2)
    return killed, book.submit(8, "sell", 3, 470, owner="fund"), state(book, 2, 8)


def probe_own_order_not_reached():
    book = market()
    return book.submit(8, "sell", 4, 490, owner="desk"), state(book, 3)


def probe_cancelling():
    book = market()
    book.submit(9, "sell", 5)
    return (
        [attempt(book.cancel, i) for i in (3, 3, 2, 77)],
        attempt(book.amend, 2, 1),
        state(book, 3),
    )


def probe_amending_size():
    traces = []
    for quantity in (1, 4, 5):
        book = market()
        traces.append((book.amend(2, quantity), book.submit(9, "sell", 3), state(book, 2)))
    return traces


def probe_amending_price():
    book = market()
    return book.amend(1, 5, 530), state(book, 1), book.amend(1, 2, 490), book.submit(9, "sell", 7)


def probe_summary():
    book = market()
    book.submit(6, "sell", 8)
    book.submit(7, "buy", 4)
    book.submit(8, "sell", 1, 500)
    book.submit(9, "buy", 1)
    return book.summary()


def probe_positions():
    book = market()
    book.submit(8, "sell", 5, 450, owner="day")
    book.submit(9, "buy", 2, owner="day")
    return [book.position(owner) for owner in ("fund", "desk", "day", "idle")]


def probe_refusals():
    book = market()
    orders = [
        (1, "sell", 1),
        (9, "short", 1),
        (9, "sell", 0),
        (9, "buy", 1, 0),
        (9, "buy", 1, 15),
        (9, "buy", 1, 10, "gtd"),
    ]
    answers = [attempt(book.submit, *order) for order in orders]
    answers += [attempt(book.amend, 1, 0), attempt(book.depth, "bid"), attempt(book.status, 9)]
    return answers, state(book), attempt(lambda: Exchange(0).quote())
