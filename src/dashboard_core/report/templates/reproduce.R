# Recomputes the headline statistics from the held-out risks, and compares them with those that cohortbench reported.
# Run it in the folder that holds the two CSV files:  Rscript reproduce.R
#
# It checks the statistics, not the training. Under cross-validation, repeats are averaged and each variance is
# multiplied by the reported `widening`, which comes from the folds' models and so is taken on trust.
suppressPackageStartupMessages({ {%- for name in packages %}library({{ name }}){{ "; " if not loop.last }}{% endfor -%} })

read <- function(file, numbers) {
  table <- read.csv(file, colClasses = "character", na.strings = character(), encoding = "UTF-8", check.names = FALSE)
  for (name in intersect(numbers, names(table))) table[[name]] <- as.numeric(table[[name]])
  table
}
risks <- read("held_out_risks.csv", c("observed", "risk", "repeat", "weight", "time", "horizon"))
reported <- read("reported.csv", c("first", "last", "widening", "estimate", "lower", "upper"))
log_odds <- function(risk) qlogis(ifelse(risk <= 0, 1e-8, ifelse(risk >= 1, 1 - 1e-8, risk)))

# Each way of working gives an estimate and its standard error.
ways <- list()
{% if "independent" in ways %}
ways$independent <- list(
  mean = function(d, x) c(mean(x), sd(x) / sqrt(length(x))),
  glm = function(d, formula) tail(coef(summary(glm(formula, binomial, d, epsilon = 1e-14))), 1)[1:2],
  ratio = function(d) mean(d$observed) / mean(d$risk) * c(1, sqrt((1 - mean(d$observed)) / sum(d$observed))),
  auc = function(d, other = NULL) {
    curve <- function(d) roc(d$observed, d$risk, levels = 0:1, direction = "<")
    one <- curve(d)
{% if auc_interval == "hanley_mcneil" %}
    if (is.null(other)) {  # Hanley and McNeil (1982)
      a <- c(auc(one)); m <- sum(d$observed); n <- nrow(d) - m
      return(c(a, sqrt((a * (1 - a) + (m - 1) * (a / (2 - a) - a^2) + (n - 1) * (2 * a^2 / (1 + a) - a^2)) / (m * n))))
    }
{% else %}
    if (is.null(other)) return(c(auc(one), sqrt(var(one, method = "delong"))))
{% endif %}
    test <- roc.test(one, curve(other), method = "delong", paired = TRUE)
    c(-diff(test$estimate), diff(test$conf.int) / (2 * qnorm(0.975)))
  }
)
{% endif %}
{% if "survey" in packages %}
# Weights, or several rows a person.
design <- function(d) svydesign(~person, weights = ~weight, data = d)
last <- function(found) c(tail(coef(found), 1), tail(c(SE(found)), 1))
ways$sampled <- list(
  mean = function(d, x) last(svymean(~x, design(cbind(d, x = x)))),
  glm = function(d, formula) last(svyglm(formula, design(d), family = quasibinomial, epsilon = 1e-14)),
  ratio = function(d) last(svyratio(~observed, ~risk, design(d))),
  auc = function(d, other = NULL) {
    found <- area(d) - if (is.null(other)) 0 else area(other)
    c(found[1], sqrt(sum(found[-1]^2)))
  }
)
area <- function(d) {  # The AUC, then each person's influence on it, with DeLong's divisor of n - 1 in each class.
  found <- concordance(observed ~ risk, d, weights = weight, influence = 1, timefix = FALSE)
  people <- tapply(d$person, d$observed, function(each) length(unique(each)))[d$observed + 1]
  c(found$concordance, rowsum(c(found$dfbeta) * c(sqrt(people / (people - 1))), d$person))
}
{% endif %}
{% if "censored" in ways %}
# Those censored before the horizon pass their weight to those who stayed. Only the estimates are checked.
known <- function(d) {
  is_known <- !is.na(d$observed)
  d$weight <- c(rttright(Surv(pmin(time, horizon), is_known) ~ 1, d, weights = weight, timefix = FALSE))
  d[is_known, ]
}
ways$censored <- list(
  mean = function(d, x) c(with(known(cbind(d, x = x)), weighted.mean(x, weight)), NA),
  glm = function(d, formula) {
    d <- transform(known(d), weight = weight / mean(weight))
    c(tail(coef(glm(formula, quasibinomial, d, weights = weight, epsilon = 1e-14)), 1), NA)
  },
  ratio = function(d) {  # Observed risk by Aalen-Johansen, or with no competing events by Kaplan-Meier.
    ended <- factor(d$status, c("censored", "event", "competing"))
    curve <- survfit(Surv(time, ended) ~ 1, d, weights = weight, timefix = FALSE, se.fit = FALSE)
    c(curve$pstate[findInterval(d$horizon[1], curve$time), curve$states == "event"] / weighted.mean(d$risk, d$weight), NA)
  },
  auc = function(d, other = NULL) {
    area <- function(d) concordance(observed ~ risk, known(d), weights = weight, timefix = FALSE)$concordance
    c(area(d) - if (is.null(other)) 0 else area(other), NA)
  }
)
{% endif %}

brier <- function(d) (d$risk - d$observed)^2
intercept <- function(way, d) way$glm(d, observed ~ offset(log_odds(risk)))
statistics <- list(
  auc = function(way, d, other) way$auc(d),
  auc_difference = function(way, d, other) way$auc(d, other),
  brier = function(way, d, other) way$mean(d, brier(d)),
  observed_expected = function(way, d, other) way$ratio(d),
  calibration_intercept = function(way, d, other) intercept(way, d),
{% if slope_method == "frozen_intercept" %}
  calibration_slope = function(way, d, other)
    way$glm(cbind(d, frozen = intercept(way, d)[[1]]), observed ~ 0 + offset(frozen) + log_odds(risk))
{% else %}
  calibration_slope = function(way, d, other) way$glm(d, observed ~ log_odds(risk))
{% endif %}
)
{% if has_follow_up %}
statistics$c_index <- function(way, d, other) {  # Harrell's, to the horizon. After a competing event, still at risk.
  d$time[d$status == "competing"] <- d$horizon[1]
  followed <- with(d, Surv(pmin(time, horizon), status == "event" & time <= horizon))
  c(concordance(followed ~ risk, d, weights = weight, reverse = TRUE, timefix = FALSE)$concordance, NA)
}
{% endif %}
{% if has_classes %}
# Over all the classes together. `chance` is the probability that was given to each row's own class.
loss <- function(d) -log(pmax(d$chance, 1e-15))
statistics$log_loss <- function(way, d, other) way$mean(d, loss(d))
statistics$log_loss_difference <- function(way, d, other) way$mean(d, loss(d) - loss(other))
statistics$ranked_probability_score <- function(way, d, other) way$mean(d, d$ranked)
{% endif %}

# One model's rows in each repeat. The event is the classes from `first` to `last`, in the order of the file.
key <- function(table, model) do.call(paste, c(table[c("file", "outcome", "predictor_set", "cohort")], list(model, sep = "\r")))
by_model <- split(risks, key(risks, risks$model))
repeats <- function(line, model) {
  rows <- by_model[[key(line, model)]]
  lapply(split(rows, rows[["repeat"]]), function(rows) {
    classes <- split(rows, factor(rows$class, unique(rows$class)))
    total <- function(part, among = classes) Reduce(`+`, lapply(among, part))
    d <- classes[[1]]
    d$observed <- total(function(each) each$observed, classes[line$first:line$last])
    d$risk <- total(function(each) each$risk, classes[line$first:line$last])
{% if has_classes %}
    if (line$last > line$first) d$risk <- pmin(d$risk, 1)
    d$chance <- total(function(each) each$risk * each$observed)
    gaps <- Reduce(`+`, lapply(classes, function(each) each$risk - each$observed), accumulate = TRUE)
    d$ranked <- total(function(gap) gap^2, gaps) / (length(classes) - 1)
{% endif %}
    if (line$rows == "first of each person") d[!duplicated(d$person), ] else d
  })
}
recomputed <- function(line) {
  with_limits <- function(d, other) {
    found <- unname(statistics[[line$metric]](ways[[line$way]], d, other))
    half <- c(0, qnorm(c(0.025, 0.975)) * found[2] * sqrt(line$widening))
    switch(line$metric,
      observed_expected = found[1] * exp(half / found[1]),
      auc = pmin(pmax(found[1] + half, 0), 1),
      auc_difference = pmin(pmax(found[1] + half, -1), 1),
      brier = , log_loss = , ranked_probability_score = pmax(found[1] + half, 0),
      found[1] + half)
  }
  others <- if (nzchar(line$reference)) repeats(line, line$reference) else list(NULL)
  rowMeans(mapply(with_limits, repeats(line, line$model), others))
}

theirs <- as.matrix(reported[c("estimate", "lower", "upper")])
ours <- t(vapply(seq_len(nrow(reported)), function(i) recomputed(reported[i, ]), theirs[1, ]))
ours[is.na(theirs)] <- NA
gap <- apply(ifelse(is.na(theirs), 0, abs(ours - theirs)), 1, max)
varying <- Filter(function(column) length(unique(column)) > 1, reported[1:7])
options(width = 200)
print(cbind(varying, metric = reported$metric, round(ours, 4), gap = signif(gap, 1)), row.names = FALSE, right = FALSE)
if (!isTRUE(all(gap < 1e-6))) stop("Some results differ from those reported by more than 0.000001.")
cat("All", length(gap), "results agree with those reported to within 0.000001.\n")
