from buggy_code import max_subarray_sum


def probe_numbers_of_one_sign():
    return [max_subarray_sum(numbers) for numbers in ([2, 5, 1, 8], [-7, -3, -9], [-4])]


def probe_empty_list():
    return max_subarray_sum([])


def probe_run_across_small_dips():
    return max_subarray_sum([6, -2, 5, -1, 4])


def probe_run_after_a_deep_dip():
    return max_subarray_sum([3, -20, 7, 2, -30, 5])


def probe_run_between_negative_ends():
    return max_subarray_sum([-5, 8, -3, 0, 9, -11, 2])
