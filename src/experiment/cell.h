/* One task of an experiment: a trial, and putting its result in the record. */
#ifndef ASSAY_EXPERIMENT_CELL_H
#define ASSAY_EXPERIMENT_CELL_H

#include "experiment/experiment.h"

typedef enum Work { WORK_SPLIT, WORK_TRAINING_FIGURE, WORK_SHORTCUT } Work;

typedef struct Cell {
    Work work;
    DatasetRun *run;
    Record *record;
    size_t split;
} Cell;

/* Appends a split's predictions to `lines`, unless that is NULL. */
MUST_USE Status cell_run(Context *context, const Experiment *experiment, Cell cell, Buffer *lines);

/* Trains the record's stored trial again, if the store asks for one. */
MUST_USE Status cell_recheck(Context *context, const DatasetRun *run, const Record *record);

/* Fills in what the records need of a cell whose trial failed. */
MUST_USE Status cell_leave_blank(Context *context, Cell cell);

#endif
