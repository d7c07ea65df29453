[streams]
kernel = streams
global = 2
n = 16
in = random(global * 64 * n)
out = zeros(global * 8)

[declarations]
kernel = declarations
global = 2
n = 16
in = random(global * 64 * n)
out = zeros(global * 8)
