def minutes(hours):
    return hours * 60
