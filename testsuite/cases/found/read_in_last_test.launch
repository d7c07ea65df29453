[rows]
global = 2
n = 0 | 32 | 67
in = random(global * (n + 1))
out = zeros(global)
