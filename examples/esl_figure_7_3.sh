#!/bin/sh
# The four panels of figure 7.3 in The Elements of Statistical Learning, as one CSV table: expected
# loss, squared bias and variance from 80 training rows of 20 uniform features. Each is also drawn, as
# PANEL.svg in FOLDER, which is esl_figure_7_3 unless given.
#
# Usage: esl_figure_7_3.sh [TRAINING_SETS [TEST_ROWS [FOLDER]]]      $ASSAY names the program.
set -eu

training_sets=${1:-100}
test_rows=${2:-1000}
folder=${3:-esl_figure_7_3}
neighbours='k=[1,2,3,5,7,10,15,20,30,40,50]'

# As in the book, every model is a regression on 0 and 1, which the lower panels cut at 1/2.
panel() {
    name=$1
    shift
    table=$("${ASSAY:-assay}" decompose "$@" --resamples "$training_sets" \
        --test-rows "$test_rows" --format csv --plot "$folder/$name.svg")
    printf '%s\n' "$table" | awk -F, -v panel="$name" '
        $4 == "domingos" { next }
        $5 == "loss" { loss = $6 }
        $5 == "bias" { bias = $6 }
        $5 == "variance" { printf "%s,%s,%.4f,%.4f,%.4f\n", panel, $3, loss, bias, $6 }'
}

mkdir -p "$folder"
echo panel,setting,loss,bias,variance
panel knn-regression esl-knn:problem=regression -l knn --over "$neighbours"
panel linear-regression esl-subset:problem=regression -l linear --over size
panel knn-classification esl-knn -l knn --over "$neighbours" --threshold 0.5
panel linear-classification esl-subset -l linear --over size --threshold 0.5
