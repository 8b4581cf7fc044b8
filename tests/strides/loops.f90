! Loops whose strides are known, described as in loops.c.

! load 8 by 8; update 8 by 8
subroutine daxpy(n, a, x, y)
  integer :: n, i
  real(8) :: a, x(n), y(n)
  do i = 1, n
    y(i) = y(i) + a * x(i)
  end do
end

! load 4 by 4; store 4 by 4
subroutine whole_arrays(n, a, b, c)
  integer :: n
  real :: a(n), b(n), c(n)
  a = b * c + 1
end

! load 8 by -8; update 8 by -8
subroutine backwards(n, a, b)
  integer :: n, i
  real(8) :: a(n), b(n)
  do i = n, 1, -1
    a(i) = a(i) / b(i)
  end do
end

! update 8 by 24
subroutine section(n, a)
  integer :: n
  real(8) :: a(n)
  a(1:n:3) = 2 * a(1:n:3)
end

! load 8 by run-time
real(8) function sum_with_increment(n, x, incx) result(total)
  integer :: n, incx, i, ix
  real(8) :: x(*)
  total = 0
  ix = 1
  do i = 1, n
    total = total + x(ix)
    ix = ix + incx
  end do
end

! load 8 by run-time; store 8 by run-time
subroutine assumed_shape(a, b)
  real(8) :: a(:), b(:)
  integer :: i
  do i = 1, size(a)
    a(i) = 3 * b(i)
  end do
end

! load 8 by 8 then run-time; store 8 by 8 then run-time
subroutine five_points(n, m, u, v)
  integer :: n, m, i, j
  real(8) :: u(0:n + 1, 0:m + 1), v(0:n + 1, 0:m + 1)
  do j = 1, m
    do i = 1, n
      v(i, j) = u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1) - 4 * u(i, j)
    end do
  end do
end

! load 8 by run-time then 8
subroutine row_sums(n, m, a, sums)
  integer :: n, m, i, j
  real(8) :: a(n, m), sums(n), total
  do i = 1, n
    total = 0
    do j = 1, m
      total = total + a(i, j)
    end do
    sums(i) = total
  end do
end

! load 4 by 4 then 2000; store 4 by 2000 then 4
subroutine transposed(n, a, b)
  integer :: n, i, j
  real :: a(500, 500), b(500, 500)
  do j = 1, n
    do i = 1, n
      a(j, i) = b(i, j)
    end do
  end do
end

! update 8 by 8 then run-time then run-time
subroutine three_dimensions(nx, ny, nz, u)
  integer :: nx, ny, nz, i, j, k
  real(8) :: u(nx, ny, nz)
  do k = 2, nz - 1
    do j = 2, ny - 1
      do i = 2, nx - 1
        u(i, j, k) = u(i, j, k) * 0.5d0 + i
      end do
    end do
  end do
end

! load 8 by 40; store 8 by 8
subroutine one_variable(n, q, density)
  integer :: n, i
  real(8) :: q(5, n), density(n)
  do i = 1, n
    density(i) = 1 / q(1, i)
  end do
end

! update 8 by 8 then run-time
subroutine allocated_field(field)
  real(8), allocatable :: field(:, :)
  integer :: i, j
  do j = lbound(field, 2), ubound(field, 2)
    do i = lbound(field, 1), ubound(field, 1)
      field(i, j) = field(i, j) + j
    end do
  end do
end

! update 8 by 32
subroutine derived_type(n, cells, dt)
  type cell
    sequence
    real(8) :: density, energy, pressure, volume
  end type
  integer :: n, i
  type(cell) :: cells(n)
  real(8) :: dt
  do i = 1, n
    cells(i)%energy = cells(i)%energy - dt * cells(i)%pressure
  end do
end

! load 4 by 4; load 8 by indirect; store 8 by 8
subroutine vector_subscript(n, a, b, map)
  integer :: n, map(n)
  real(8) :: a(n), b(*)
  a = 2 * b(map)
end

! load 4 by 4; load 8 by 8; update 8 by indirect
subroutine assemble(n, total, part, node)
  integer :: n, i, node(n)
  real(8) :: total(*), part(n)
  do i = 1, n
    total(node(i)) = total(node(i)) + part(i)
  end do
end
