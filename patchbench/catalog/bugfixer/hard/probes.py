from buggy_code import merge_intervals


def probe_nothing_to_merge():
    return [merge_intervals([]), merge_intervals([[8, 9], [-2, 0], [5, 7]])]


def probe_overlaps_leave_the_input_unchanged():
    intervals = [[4, 9], [12, 15], [1, 6]]
    return [merge_intervals(intervals), intervals]


def probe_chain_of_shared_endpoints():
    return merge_intervals([[2, 4], [6, 10], [4, 6]])


def probe_point_on_an_endpoint():
    return merge_intervals([[0, 7], [7, 7], [9, 9]])


def probe_nested_interval():
    return merge_intervals([[1, 20], [5, 8]])


def probe_several_nested_intervals():
    return merge_intervals([[11, 12], [-4, 30], [2, 3], [25, 33]])


def probe_nested_and_touching():
    return merge_intervals([[10, 14], [0, 10], [3, 5], [20, 22]])
