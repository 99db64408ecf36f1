# R's rpart for classes, as an external learner:
#   assay run DATA --external 'rpart=Rscript rpart_tree.R {train} {test} {out} {seed}'

arguments <- commandArgs(trailingOnly = TRUE)
set.seed(as.integer(arguments[4]))

# Only an empty cell is missing, and the classes stay as they are written.
read <- function(path) read.csv(path, colClasses = "character", na.strings = "")
train <- read(arguments[1])
test <- read(arguments[2])
target <- names(train)[ncol(train)]
train[[target]] <- factor(train[[target]])
for (name in names(test)) {
  numbers <- suppressWarnings(as.numeric(train[[name]]))
  if (identical(is.na(numbers), is.na(train[[name]]))) {
    train[[name]] <- numbers
    test[[name]] <- suppressWarnings(as.numeric(test[[name]]))
  } else {
    train[[name]] <- factor(train[[name]])
    test[[name]] <- factor(test[[name]], levels(train[[name]]))
  }
}

model <- rpart::rpart(reformulate(".", target), train, method = "class")
probabilities <- predict(model, test)
colnames(probabilities) <- paste0("prob_", colnames(probabilities))
write.csv(probabilities, arguments[3], row.names = FALSE)
