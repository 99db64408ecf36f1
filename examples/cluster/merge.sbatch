#!/usr/bin/env bash
# The job that `submit` runs once every shard has succeeded: it joins their stores, and reports.
#SBATCH --job-name=assay-merge
#SBATCH --cpus-per-task=1
set -euo pipefail
assay=$1 shards=$2 folder=$3
shift 3

stores=()
for ((shard = 1; shard <= shards; shard++)); do
    stores+=("$folder/shard-$shard.db")
done
"$assay" merge "${stores[@]}" -o "$folder/merged.db"

# Every result is in the store, so this trains nothing.
exec "$assay" run --threads "${SLURM_CPUS_PER_TASK:-1}" --store "$folder/merged.db" \
    -o "$folder/report.json" "$@"
