def clamp(x, low, high):
    return max(low, x)
