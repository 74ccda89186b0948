"""For Airflow 3: analyse the day's files, then tidy the tables."""

from datetime import UTC, datetime, timedelta

from airflow.providers.standard.operators.bash import BashOperator
from airflow.sdk import DAG

CHECKOUT = "/opt/storytree"
SUBMIT = "spark-submit --properties-file conf/cluster.properties"
PLACES = {"INCOMING": "s3a://news/incoming", "TABLES": "s3a://news/tables", "DAY": "{{ ds }}"}

with DAG(
    "storytree",
    schedule="30 2 * * *",
    start_date=datetime(2027, 1, 1, tzinfo=UTC),
    catchup=False,
    max_active_runs=1,  # One writer at a time, which S3 cannot enforce.
    # A retry does only the work that is left.
    default_args={"retries": 2, "retry_delay": timedelta(minutes=10), "cwd": CHECKOUT},
):
    analyze = BashOperator(
        task_id="analyze",
        bash_command=f'{SUBMIT} jobs/analyze.py "$INCOMING/$DAY" --tables "$TABLES"',
        env=PLACES,
        append_env=True,
    )
    maintain = BashOperator(
        task_id="maintain",
        bash_command=f'{SUBMIT} jobs/maintain.py --tables "$TABLES"',
        env=PLACES,
        append_env=True,
    )
    analyze >> maintain
