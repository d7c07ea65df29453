[count]
global = 4
n = 256
in = random(global * n)
out = zeros(global * n)

[edges]
global = 5
n = 1 | 101
in = random(global * n)
out = zeros(global * n)
