# Writes cox.csv, which is simulated, and cox.json. Run it in this folder: Rscript cox.R
suppressPackageStartupMessages({library(survival); library(glmnet); library(jsonlite)})

set.seed(11)
n <- 300
rows <- data.frame(a = round(rnorm(n), 2), b = round(rnorm(n), 2), c = rbinom(n, 1, 0.4), d = round(rnorm(n), 2))
event <- rweibull(n, ifelse(rows$c == 1, 0.8, 1.6), 12 * exp(-0.5 * rows$a + 0.3 * rows$b))
ends <- cbind(runif(n, 0, 30), event, rexp(n, 0.03 * exp(0.6 * rows$d)))
rows$exact <- round(apply(ends, 1, min), 6)
rows$time <- floor(rows$exact)
rows$cause <- apply(ends, 1, which.min) - 1
rows$weight <- round(runif(n, 0.2, 3), 1)
rows$person <- sample(120, n, replace = TRUE)
write.csv(rows, "cox.csv", row.names = FALSE)
rows$weight <- rows$weight / mean(rows$weight)

tight <- coxph.control(eps = 1e-11)
model <- Surv(time, cause == 1) ~ a + cbind(b, c) + d
nobody <- data.frame(a = 0, b = 0, c = 0, d = 0)
answers <- function(fit) list(
  coefficients = unname(coef(fit)), covariance = unname(vcov(fit)), log_likelihood = fit$loglik[2],
  cumulative_hazard = summary(survfit(fit, nobody, se.fit = FALSE), times = c(0, 3, 10))$cumhaz)
plain <- coxph(model, rows, control = tight)

horizon <- 10
rows$followed <- pmin(rows$exact, horizon)
rows$ended <- factor(rows$cause * (rows$exact <= horizon))
causes <- coxph(Surv(followed, ended) ~ a + b + c + d, rows, id = seq_len(n), control = tight)
penalised <- function(mix) as.vector(coef(glmnet(
  as.matrix(rows[1:4]), Surv(rows$followed, rows$ended == 1), "cox", weights = rows$weight, alpha = mix, lambda = 0.04,
  standardize = FALSE, cox.ties = "efron", control = list(thresh = 1e-14))))

write_json(list(
  plain = answers(plain),
  weighted = answers(coxph(model, rows, weights = weight, cluster = person, control = tight)),
  proportional_hazards = unname(cox.zph(plain)$table),
  cause_specific = matrix(coef(causes), 4),
  incidence = summary(survfit(causes, rows[1:8, ], se.fit = FALSE), times = c(5, horizon))$pstate[, , 2],
  penalised = list(lasso = penalised(1), elastic_net = penalised(0.5), ridge = penalised(0))
), "cox.json", digits = 10, auto_unbox = TRUE, pretty = TRUE)
