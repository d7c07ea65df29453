[doubles]
kernel = doubles
global = 2
n = 7 | 32 | 69
m = 3
in = random(global * n)
out = random(global * n)

[pixels]
kernel = pixels
global = 2
n = 7 | 32 | 69
m = 3
in = random(global * n)
out = random(global * n)

[pairs]
kernel = pairs
global = 2
n = 7 | 32 | 69
m = 3
in = random(global * n)
out = random(global * n)

[fields]
kernel = fields
global = 2
n = 7 | 32 | 69
m = 3
in = random(global * n)
out = random(global * n)
