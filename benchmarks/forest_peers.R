# Prints, for each peer and each CSV file, the CPU seconds to fit 100 trees and predict.
# A file's columns are train (0 or 1), label and the genes.
peers <- list(
  ranger = function(x, y, new) {
    fit <- ranger::ranger(x = x, y = y, num.trees = 100, num.threads = 1, oob.error = FALSE, verbose = FALSE)
    predict(fit, new, num.threads = 1, verbose = FALSE)
  },
  # Predicting while it fits is this package's quickest way.
  randomForest = function(x, y, new) randomForest::randomForest(x, y, xtest = new, ntree = 100)
)

# The clock counts whole milliseconds, so a short job is repeated.
seconds <- function(job) {
  clock <- function() sum(proc.time()[1:2])
  began <- clock()
  runs <- 0
  while (clock() - began < 0.05) {
    job()
    runs <- runs + 1
  }
  (clock() - began) / runs
}

for (name in names(peers)) {
  if (!requireNamespace(name, quietly = TRUE)) next
  for (warm_up in 1:3) peers[[name]](as.matrix(iris[1:4]), iris$Species, as.matrix(iris[1:4]))
  for (path in commandArgs(trailingOnly = TRUE)) {
    table <- as.matrix(read.csv(path))
    train <- table[, 1] == 1
    x <- table[train, -(1:2), drop = FALSE]
    y <- factor(table[train, 2])
    new <- table[!train, -(1:2), drop = FALSE]
    cat(name, seconds(function() peers[[name]](x, y, new)), "\n")
  }
}
