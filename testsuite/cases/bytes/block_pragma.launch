[in_kernel]
kernel = in_kernel
global = 3
n = 75
in = random(global * 128)
out = random(global * 16)

[in_helpers]
kernel = in_helpers
global = 3
n = 75
in = random(global * 128)
out = random(global * 16)
