def minutes(hours):
    return hours * 6
