# What `cohortbench finalise` does, with mice and rms: Rscript finalising.R FILE OUTCOME PREDICTORS IMPUTATIONS SAMPLES
suppressMessages({library(mice); library(rms)})
given <- commandArgs(trailingOnly = TRUE)
outcome <- given[2]
predictors <- strsplit(given[3], ",")[[1]]
sets <- as.integer(given[4])
people <- read.csv(given[1], na.strings = "", stringsAsFactors = TRUE)[c(outcome, predictors)]
set.seed(1)

term <- function(name) {
  values <- people[[name]]
  if (!is.numeric(values) || length(unique(na.omit(values))) < 11) return(name)
  values[is.na(values)] <- median(values, na.rm = TRUE)
  knots <- quantile(values, c(0.1, 0.5, 0.9))
  if (anyDuplicated(knots)) knots <- quantile(unique(values), c(0.1, 0.5, 0.9))
  sprintf("rcs(%s, c(%s))", name, toString(knots))
}
formula <- reformulate(sapply(predictors, term), outcome)
# Matching for every column is several times quicker than mice's default for categories.
imputed <- mice(people, m = sets, method = "pmm", printFlag = FALSE)
each_set <- function(fit) list(validate = validate(fit, B = as.integer(given[5]) / sets))
pooled <- fit.mult.impute(formula, lrm, imputed, data = people, fun = each_set, fitargs = list(x = TRUE, y = TRUE), pr = FALSE)
corrected <- rowMeans(sapply(pooled$funresults, function(each) each$validate[, "index.corrected"]))
shrunk <- corrected[["Slope"]] * pooled$linear.predictors
intercept <- coef(glm(people[[outcome]] ~ 1, binomial, offset = shrunk))
cat(corrected[["Slope"]], (1 + corrected[["Dxy"]]) / 2, "\n")
