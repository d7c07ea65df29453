[rows]
global = 2
n = 32
in = random(n * n)
out = zeros(global * n)
