[long]
global = 2
n = 70
in = random(global * n)
out = zeros(global)
