#!/usr/bin/env bash
# One task of the array that `submit` starts: a share of the run, kept in a store of its own.
#SBATCH --job-name=assay-shard
#SBATCH --cpus-per-task=1
#SBATCH --requeue
set -euo pipefail
assay=$1 shards=$2 folder=$3
shift 3

exec "$assay" run --threads "${SLURM_CPUS_PER_TASK:-1}" --shard "$SLURM_ARRAY_TASK_ID/$shards" \
    --store "$folder/shard-$SLURM_ARRAY_TASK_ID.db" "$@"
