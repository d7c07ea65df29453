[edges]
global = 1
n = 5 | 100
in = random(n)
sums = zeros(1)

[signed]
global = 1
n = 5 | 100
kernel.options = -DSIGNED
in = random(n)
sums = zeros(1)
