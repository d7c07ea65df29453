[body_from_macro]
kernel = body_from_macro
global = 1
n = 5 | 100
in = random(n)
sums = zeros(1)

[protected_start]
kernel = protected_start
global = 1
n = 5 | 100
in = random(n)
sums = zeros(1)
