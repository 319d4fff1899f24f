"""The stated limits. docs/api.md lists them for users."""

ENTRIES_PER_POLL = 5_000
PICKS_PER_BALLOT = 1_000
POINTS_PER_PICK = 1_000_000
LANES_PER_POLL = 256
CODES_PER_POLL = 1_000_000
CODES_PER_REQUEST = 100_000
STAFF_PER_POLL = 100

TITLE_CHARACTERS = 500
LABEL_CHARACTERS = 200
CONTENT_CHARACTERS = 50_000
SUMMARY_CHARACTERS = 200
PHOTO_ADDRESS_CHARACTERS = 2_000

BALLOT_BODY_BYTES = 64 * 1024
CATALOG_BODY_BYTES = 1024 * 1024
# Base64 of this still fits in Lambda's 6 MB answer.
ANSWER_BYTES = 4 * 1024 * 1024
PHOTO_BYTES = ANSWER_BYTES

# A request is one transaction of at most 100 items. The poll and its history take two.
ENTRIES_PER_BATCH = 32
VOIDS_PER_REQUEST = 48

# No instance acts on a copy of a poll that is older than this.
POLL_CACHE_SECONDS = 2.0
RESULTS_CACHE_SECONDS = 1
# With the edge's second and the page's own pace, a projector is then at most 3 s behind.
COUNTS_CACHE_SECONDS = 0.25
# Short enough that an edit reaches voters before they notice.
CATALOG_EDGE_SECONDS = 2
