[built_in]
kernel = built_in
global = 2
n = 64
skew = 0 | 1
in = random(global * 4 * n + skew)
out = zeros(global)

[packed]
kernel = packed
global = 2
n = 64
skew = 0 | 1
in = random(global * 4 * n + skew)
out = zeros(global)
