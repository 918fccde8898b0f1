"""Every limit that a user can meet. The table in docs/limits.md is tested against this file."""

KIB = 1024
MIB = 1024 * KIB

# What a patch may use.
MIN_CPU_SECONDS = 1.0
CPU_FACTOR = 10
COMPILE_CPU_SECONDS = 5.0
MAX_OVERRUNS = 3
WALL_SECONDS = 15.0
WALL_FACTOR = 5
LONG_SUITE_SECONDS = 2.0
MEMORY_BYTES = 1024 * MIB
DISK_BYTES = 64 * MIB
DISK_FILES = 2000
PROJECT_RUN_FILES = 20_000
OPEN_FILES = 256
THREADS = 128
NAMELESS_MAPPINGS = 8  # of shared memory or deleted files, each of at most DISK_BYTES
REPORT_BYTES = 16 * MIB
REPORT_BYTES_A_CHECK = 4096
PATCH_BYTES = 1 * MIB
ADDED_FILES = 200
ADDED_BYTES = 4 * MIB
EDIT_SEARCH_CHARS = 256 * MIB  # text searched to place all the parts of one edit

# What a command may use, with all its processes: in the shell, or to build or test a project.
COMMAND_SECONDS = 60
COMMAND_MEMORY_BYTES = 2048 * MIB
COMMAND_PROCESSES = 512  # threads count too
COMMAND_DISK_BYTES = 512 * MIB
COMMAND_DISK_FILES = 50_000
COMMAND_OPEN_FILES = 1024
COMMAND_OUTPUT_BYTES = 64 * MIB
COMMAND_OUTPUT_CHARS = 10_000
WORKSPACE_FILES = 5000  # that differ from the task's
WORKSPACE_TEXT_BYTES = 16 * MIB

# What a grader keeps between two steps.
WARM_BYTES = 1024 * MIB
WARM_SHARE = 8
STANDBY_JAILS = 32  # each built for an episode's next command

# What an agent is shown.
FAILING_TESTS_SHOWN = 20
FAILURE_TEXT_CHARS = 4000
LOOKUP_CHARS = 8000
FREE_LOOKUPS = 50
FREE_COMMANDS = 250  # with the ungraded edits
PATHS_SHOWN = 200
IGNORED_SHOWN = 20
EDITOR_CHARS = 16_000
UNDO_STEPS = 50
REPLY_CHARS = 2 * MIB  # of a reply that `parse_action` reads

# What a task may hold.
PROJECT_BYTES = 256 * MIB
PROJECT_FILES = 25_000
UNPACKED_BYTES = 32 * MIB  # of one archive, in the search for copies of the right program
MAX_STEPS = 1000
RECORDING_SECONDS = 120.0
PROJECT_RECORDING_SECONDS = 3600.0
RECORDING_CHECK_SECONDS = 60.0
RECORDING_REPORT_BYTES = 512 * MIB

# What the forge takes.
SDIST_BYTES = 256 * MIB
SDIST_FILES = 50_000
LOCKED_PACKAGES = 1000
BUILD_SECONDS = 600
GIT_SECONDS = 1800

# What `mine` takes.
MINED_FILES = 30  # that a commit changes
MINED_LINES = 400  # that its fix adds and removes
MINED_SUITE_FILES = 200

# What the server takes and keeps.
BODY_BYTES = 1 * MIB
ID_CHARS = 255
QUEUED_STEPS = 1024
EPISODES = 20_000
EPISODE_BYTES = 512 * MIB
FINISHED_EPISODES = 1000
ANSWER_BYTES = 1 * MIB  # compressed, of one episode's answers by request_id
LIVE_FOLDERS = 512  # half of QUEUED_STEPS, so that commands alone cannot fill the queue
LIVE_FOLDER_BYTES = 16_384 * MIB
ABANDONED_SECONDS = 5
SOCKET_BACKLOG = 16
IDLE_SECONDS = 600
KEEP_ALIVE_SECONDS = 1800

# What an evaluation asks of a model's endpoint, and what it keeps.
MODEL_SECONDS = 600
MODEL_TRIES = 5
MODEL_TRIES_WHEN_TOLD = 10  # where the endpoint sends Retry-After
RETRY_AFTER_SECONDS = 600
ERRORS_IN_A_ROW = 50
EMPTY_REPLIES_IN_A_ROW = 3  # with no action, after which an agent with a shell has stopped
IDLE_TURNS = 250  # views and refused tool calls, after which it has stopped too
SNAPSHOT_BYTES = 16 * MIB  # of one command's files, kept for resuming
ATTEMPTS = 1000
CONCURRENT_EPISODES = 512
PAGE_DIFF_LINES = 20_000
PAGE_TEXT_CHARS = 8000

# What a Ray cluster is given.
RAY_CONNECT_SECONDS = 10
RAY_RETRIES = 5  # of a patch whose node or grader died
