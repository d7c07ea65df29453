[wide]
kernel = wide
global = 2
first = 0 | 1
out = zeros(global * 8)

[cell]
kernel = cell
global = 2
first = 0 | 1
in = random(8)
out = zeros(global)
