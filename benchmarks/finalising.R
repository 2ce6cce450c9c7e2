# What `cohortbench finalise` does, with mice and rms: Rscript finalising.R FILE OUTCOME PREDICTORS IMPUTATIONS SAMPLES
suppressMessages({library(mice); library(rms)})
given <- commandArgs(trailingOnly = TRUE)
outcome <- given[2]
predictors <- strsplit(given[3], ",")[[1]]
sets <- as.integer(given[4])
people <- read.csv(given[1], na.strings = "", stringsAsFactors = TRUE)[c(outcome, predictors)]
set.seed(1)

filled <- as.data.frame(lapply(people, function(values) {
  replace(values, is.na(values), if (is.numeric(values)) median(values, na.rm = TRUE) else names(which.max(table(values))))
}))
term <- function(name) {
  values <- filled[[name]]
  if (!is.numeric(values) || length(unique(values)) < 11) return(name)
  knots <- quantile(values, c(0.1, 0.5, 0.9))
  if (anyDuplicated(knots)) knots <- quantile(unique(values), c(0.1, 0.5, 0.9))
  sprintf("rcs(%s, c(%s))", name, toString(knots))
}
formula <- reformulate(sapply(predictors, term), outcome)
# Matching for every column is several times quicker than mice's default for categories.
imputed <- mice(people, m = sets, method = "pmm", printFlag = FALSE)
tests <- anova(fit.mult.impute(formula, lrm, imputed, data = people, pr = FALSE))
fit <- lrm(formula, filled, x = TRUE, y = TRUE)
corrected <- validate(fit, B = as.integer(given[5]))[, "index.corrected"]
shrunk <- corrected[["Slope"]] * fit$linear.predictors
intercept <- coef(glm(people[[outcome]] ~ 1, binomial, offset = shrunk))
cat(corrected[["Slope"]], (1 + corrected[["Dxy"]]) / 2, "\n")
