"""What a patch sees of environment variables, which is the same on every host."""

FIXED_ENVIRONMENT = {
    "LC_ALL": "C.UTF-8",
    "TZ": "UTC",
    "USER": "patch",
    "PYTHONHASHSEED": "0",
    # Each arena, and each thread of a numerical library, reserves much of the memory limit.
    "MALLOC_ARENA_MAX": "1",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}
