# R's ARMAacf, which is for real processes:
# beltrami validate autocovariance --real --command 'Rscript examples/autocovariance.R'

for (line in readLines(file("stdin"))) {
  # The line is {"roots": [[re, im], ...], "lag": h}, so its numbers are all that is needed.
  numbers <- as.numeric(regmatches(line, gregexpr("-?[0-9][0-9.e+-]*", line))[[1]])
  lag <- abs(tail(numbers, 1))
  roots <- matrix(head(numbers, -1), nrow = 2)[1, ]
  ar <- -Reduce(function(a, root) c(a, 0) - root * c(0, a), roots, 1)[-1]
  rho <- ARMAacf(ar, lag.max = lag + length(ar) + 1)
  cat(sprintf("%.17g\n", rho[lag + 1] / (1 - sum(ar * rho[1 + seq_along(ar)]))))
}
