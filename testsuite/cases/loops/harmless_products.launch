[rows]
global = 2
n = 41
in = random(global * n)
out = random(global * n)
scale = random(2)
