from trip.units import minutes


def total(legs):
    return sum(map(minutes, legs))
