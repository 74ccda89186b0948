"""The columns of the tables beside `articles`. docs/tables.md describes them."""

FORMAT = 1
FORMAT_PROPERTY = "storytree.format"

COUNTS = ("read", "new", "changed", "unchanged", "duplicate", "rejected")
SCHEMAS = {
    "run_log": (
        "run_id string, started timestamp, finished timestamp, seconds double, outcome string, "
        + "".join(f"{count} bigint, " for count in COUNTS)
        + "analysed bigint, error string, inputs array<string>, options string, settings string, "
        "settings_hash string, versions map<string, string>"
    ),
    "rejects": "run_id string, id string, reason string, detail string, source string, line bigint",
    "predictions": (
        "id string, classifier string, label string, probability float, "
        "probabilities map<string, float>, model_hash string, run_id string"
    ),
    "evaluations": (
        "evaluation_id string, evaluated timestamp, task string, data string, setup string, "
        "method string, metric string, value double, low double, high double, articles bigint"
    ),
    "forgotten": "id_hash string, forgotten timestamp",
}
NAMES = ("articles", *SCHEMAS)
# The columns of `articles` around the kept ones and the results.
LEADING = "id string, title string"
TRAILING = (
    "run_id string, input_hash bigint, input_language string, input_order decimal(38, 6), "
    "settings_hash string"
)
