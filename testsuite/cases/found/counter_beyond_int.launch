[rows]
global = 2
in = random(global * 16)
out = zeros(global)
