import pytest
from buggy_code import (
    Allocator,
    NoSpace,
    collapse,
    contains,
    describe,
    exclude,
    format_address,
    overlaps,
    parse_address,
    subnets,
    summarize,
)


def net(*tails):
    return [f"10.0.0.{tail}" for tail in tails]


def test_addresses_round_trip():
    for text, value in (("0.0.0.0", 0), ("1.2.3.4", 0x01020304), ("255.255.255.255", 2**32 - 1)):
        assert parse_address(text) == value
        assert format_address(value) == text


def test_bad_addresses_are_refused():
    for text in ("1.2.3", "1.2.3.256", "1.02.3.4", "1.2.3.+4", "1.2.3.\u0664"):
        with pytest.raises(ValueError):
            parse_address(text)
    for value in (-1, 2**32):
        with pytest.raises(ValueError):
            format_address(value)


def test_bad_blocks_are_refused():
    for block in net("1/24", "0/33", "0/"):
        with pytest.raises(ValueError):
            describe(block)


def test_hosts_leave_out_both_ends():
    assert describe("10.0.0.4/30") == {
        "netmask": "255.255.255.252",
        "broadcast": "10.0.0.7",
        "first_host": "10.0.0.5",
        "last_host": "10.0.0.6",
        "hosts": 2,
    }


def test_tiny_blocks_use_every_address():
    assert [describe(block)["hosts"] for block in net("2/31", "3")] == [2, 1]


def test_nesting_has_a_direction():
    inside = [contains("10.0.0.8/29", block) for block in net(7, 8, 15, 16, "0/24")]
    assert inside == [False, True, True, False, False]
    assert overlaps("10.0.0.8/29", "0.0.0.0/0") and overlaps("0.0.0.0/0", "10.0.0.8/29")
    assert not overlaps(*net("0/29", "8/29"))


def test_blocks_split_evenly():
    assert subnets("10.0.0.0/24", 25) == net("0/25", "128/25")
    assert subnets("10.0.0.2/31", 32) == net("2/32", "3/32")
    assert subnets("10.0.0.0/24", 24) == net("0/24")
    for prefix in (23, 33):
        with pytest.raises(ValueError):
            subnets("10.0.0.0/24", prefix)


def test_ranges_become_aligned_blocks():
    assert summarize(*net(3, 12)) == net("3/32", "4/30", "8/30", "12/32")
    assert summarize(*net(3, 3)) == net("3/32")
    assert summarize("0.0.0.0", "255.255.255.255") == ["0.0.0.0/0"]
    with pytest.raises(ValueError):
        summarize(*net(4, 3))


def test_neighbours_and_nested_blocks_join():
    assert collapse(net("8/29", "0/29", "10/31", "17")) == net("0/28", "17/32")


def test_holes_are_cut_out():
    assert exclude("10.0.0.8/29", net(14, 9)) == net("8/32", "10/31", "12/31", "15/32")
    assert exclude("10.0.0.8/31", net(9)) == net("8/32")


def test_holes_may_lie_outside():
    assert exclude("10.0.0.8/29", net(2, 40)) == net("8/29")
    assert exclude("10.0.0.8/29", net("0/24")) == []


def test_smallest_gap_is_used_first():
    pool = Allocator("10.0.0.0/24")
    pool.reserve("dmz", "10.0.0.128/26")
    assert pool.allocate("a", 27) == "10.0.0.192/27"
    assert pool.allocate("b", 25) == "10.0.0.0/25"
    assert pool.free() == net("224/27")
    assert pool.usage() == 0.875


def test_released_space_is_whole_again():
    pool = Allocator("10.0.0.0/24")
    pool.allocate("a", 26)
    with pytest.raises(NoSpace):
        pool.allocate("b", 24)
    assert pool.release("a") == "10.0.0.0/26"
    assert pool.allocate("b", 24) == "10.0.0.0/24"
    with pytest.raises(KeyError):
        pool.release("a")


def test_reservations_must_be_free_and_inside():
    pool = Allocator("10.0.0.0/24")
    pool.reserve("a", "10.0.0.4/30")
    for block in net(4, 7, "0/28"):
        with pytest.raises(NoSpace):
            pool.reserve("b", block)
    with pytest.raises(ValueError):
        pool.reserve("b", "10.0.0.0/23")
    pool.reserve("b", "10.0.0.8")
    pool.reserve("c", "10.0.0.2")
    assert [pool.owner_of(address) for address in net(3, 4, 7, 8)] == [None, "a", "a", "b"]


def test_one_block_for_each_owner():
    pool = Allocator("10.0.0.0/24")
    pool.allocate("a", 30)
    with pytest.raises(ValueError):
        pool.allocate("a", 30)
    with pytest.raises(ValueError):
        pool.reserve("a", "10.0.0.99")
    with pytest.raises(ValueError):
        pool.allocate("b", -1)
